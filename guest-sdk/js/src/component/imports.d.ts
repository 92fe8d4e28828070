// What exists only while `kubehale build` puts a component together.

declare module "kubehale:rule/host@0.1.0" {
  const host: {
    params(): string;
    now(): bigint;
    reportsStatus(): boolean | null;
    lookup(apiVersion: string, kind: string, which: { tag: string; val: string }): string[] | null;
    log(message: string): void;
  };
  export default host;
}

/** The author's `rule.js` or `rule.ts`. */
declare module "kubehale-rule" {
  const rule: import("../../index.js").Rule;
  export default rule;
}

declare var console: Record<string, (...values: unknown[]) => void>; // eslint-disable-line no-var
