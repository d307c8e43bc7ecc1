// Unpacks the report and reads its columns.

/**
 * @param {string} base64 Deflated JSON.
 * @returns {Promise<Data>}
 */
export async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; ++at) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/**
 * @template Value
 * @param {Column<Value>} column
 * @param {number} row
 */
export const valueAt = (column, row) => column.values[column.rows ? column.rows[row] : 0];

/**
 * A column with `convert` applied, once for each distinct value.
 * @template From, To
 * @param {Column<From>} column
 * @param {(value: From) => To} convert
 * @returns {Column<To>}
 */
export const mapColumn = (column, convert) => ({ ...column, values: column.values.map(convert) });

/**
 * @param {Frame<Kernel>} frame
 * @param {number} row
 */
export function kernelAt(frame, row) {
  const columns = /** @type {[string, Column<unknown>][]} */ (Object.entries(frame));
  const entries = columns.map(([key, column]) => [key, valueAt(column, row)]);
  return /** @type {Kernel} */ (Object.fromEntries(entries));
}

/**
 * @param {Table} table
 * @param {string} heading
 * @returns {Column<Shown>} Empty texts if the table has no such column.
 */
export function shownColumn(table, heading) {
  const at = table.headings.findIndex(({ text }) => text === heading);
  return table.cells[at] ?? { values: [["", "plain"]] };
}
