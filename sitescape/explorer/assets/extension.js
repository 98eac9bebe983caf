// Where the workbench adds to the explorer. Its script runs before main.js; a report leaves these as they are.

export const extension = {
  /** Views whose tabs come before the explorer's. */
  views: [],
  /** What the panel shows in place of its own content, or null. */
  panel: () => null,
  /** What the panel shows under the selection's heading, and after its details. */
  panelActions: (item) => null,
  panelSections: (item) => null,
  /** Further columns of the table of stakeholders. */
  stakeholderColumns: [],
  /** Content that a decision may change, so that `draw` must be called again. */
  changeable: (draw) => draw(),
  /** Called with the map's GraphCanvas and its toolbar, once they exist. */
  onMap: (graph, toolbar) => {},
  /** The profiles that are selected together, which the map highlights. */
  marked: new Set(),
  /** The store's advice, which names commands, as this page words it. */
  advice: (text) => text,
};
