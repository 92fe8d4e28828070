import { healthy, lookup, rule, unknown } from "#kubehale";

console.log("there is no log yet, and that does no harm");

function checkParams({ refuse }) {
  if (refuse) throw new Error(refuse);
}

export default rule(
  ({ spec }) => {
    const got = attempt(spec.do, spec.target);
    return got ? healthy({ reason: "Got", message: got }) : unknown({ reason: "Nothing" });
  },
  { checkParams },
);

function attempt(action, target) {
  // Node's ways, and those of QuickJS's own shell.
  const { fetch, os, process, require, setTimeout, std } = globalThis;
  switch (action) {
    case "file":
      return require?.("fs").readFileSync(target, "utf8") ?? std?.loadFile(target);
    case "socket":
      return (fetch?.(`http://${target}`) ?? require?.("net").connect(target)) && "connected";
    case "environment":
      return process?.env[target] ?? std?.getenv(target);
    case "sleep":
      return os?.sleep(target * 1000) ?? setTimeout?.(() => {}, target * 1000);
    case "loop":
      for (;;);
    case "print":
      return console.log(target);
    case "clock":
      return `${Date.now() / 1000}`;
    case "named":
    case "labelled":
      return lookup("v1", "Pod", { [action]: target })?.map((pod) => pod.metadata.name).join() ?? "unseen";
    case "date":
      return `${new Date(target).getFullYear()}`;
    default:
      throw new Error(target); // throws here
  }
}
