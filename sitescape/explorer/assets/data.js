// The data that `sitescape.explorer.report` collected from the store.

const embeddedData = document.getElementById("data").textContent;

// The workbench's page fetches it, which is quicker than passing megabytes through the HTML parser.
export const data = embeddedData ? JSON.parse(embeddedData) : await (await fetch(`data${location.search}`)).json();
