// In place of the package's own types, which lack `parse` and would bring the DOM's globals into every layer.

interface Value {
  stringValue(): string;
}

interface NodeSet extends Value {
  nodes: unknown[];
  size: number;
  tree: unknown;
  addArray(this: NodeSet, nodes: unknown[]): void;
  /** In document order. */
  toArray(): unknown[];
  stringForNode(node: unknown): string | null;
}

declare const xpath: {
  XNodeSet: { new (): NodeSet; prototype: NodeSet };
  FunctionResolver: new () => { getFunction(name: string, namespace: string): unknown };
  parse: (source: string) => { expression: object; evaluate(options: { node: unknown; isHtml: boolean }): Value };
};
export default xpath;
