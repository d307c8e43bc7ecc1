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
export const valueAt = ({ rows, values }, row) =>
  values[rows ? rows[row] : values.length > 1 ? row : 0];

/**
 * A column with `convert` applied, once for each distinct value.
 * @template From, To
 * @param {Column<From>} column
 * @param {(value: From) => To} convert
 * @returns {Column<To>}
 */
export const mapColumn = (column, convert) => ({ ...column, values: column.values.map(convert) });

/**
 * @template Row
 * @param {Frame<Row>} frame
 * @param {number} row
 */
export function rowAt(frame, row) {
  const columns = /** @type {Record<string, Column<unknown>>} */ (frame);
  // `Object.fromEntries` would take most of the time in which a long listing opens.
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const key in columns) values[key] = valueAt(columns[key], row);
  return /** @type {Row} */ (values);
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

/** @param {Data} data @param {number} row @param {string} heading */
export const shownAt = (data, row, heading) => valueAt(shownColumn(data.table, heading), row)[0];

/** @template Item @param {number} length @param {(index: number) => Item} make */
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/**
 * @template Key, Item
 * @param {Map<Key, Item[]>} groups @param {Key} key @param {Item} item
 */
export function addTo(groups, key, item) {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** Whether the page opens on a list, even of one row. @param {Data} data */
export const hasList = ({ command, table }) =>
  table.length !== 1 || ["diff", "check", "sweep"].includes(command);
