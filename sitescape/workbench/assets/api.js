// Requests to the server. A failure is thrown as an Error with a message for the user.

const token = new URLSearchParams(location.search).get("token");

async function post(name, given = {}) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(given) }).catch(() => {
    throw new Error("the workbench has stopped; run `sitescape serve` again, and open its new address");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const call = async (name, given) => (await post(name, given)).json();

export const fetchFile = async (name, given) => (await post(name, given)).blob();
