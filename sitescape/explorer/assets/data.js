// The data that `sitescape.explorer.report` collected from the store.

const embeddedData = document.getElementById("data").textContent;

/** The workbench's page fetches it, which is quicker than passing megabytes through the HTML parser. */
async function fetchData() {
  const subtitle = document.getElementById("subtitle");
  subtitle.textContent = "Reading the store…";
  const response = await fetch(`data${location.search}`);
  if (response.ok) return response.json();
  subtitle.textContent = `The store cannot be shown: ${await response.text()}`;
  throw new Error(subtitle.textContent);
}

export const data = embeddedData ? JSON.parse(embeddedData) : await fetchData();
