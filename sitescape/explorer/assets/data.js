// What `sitescape.explorer.report` gathered from the store.

export const data = JSON.parse(document.getElementById("data").textContent);
