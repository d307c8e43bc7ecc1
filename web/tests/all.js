// All tests in one process, so that each browser starts once and each input is compiled once.
import "./what-if.test.js";
import "./list.test.js";
import "./listing.test.js";
import "./links.test.js";
import "./cycles.test.js";
import "./advice.test.js";
import "./comparisons.test.js";
import "./every-view.test.js";
