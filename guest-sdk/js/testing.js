export { judge } from "./src/case.js";
