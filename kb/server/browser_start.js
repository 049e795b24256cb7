// Runs before Neo4j Browser does: signs in, and fills the storage that Browser starts from.
(async () => {
  const ticket = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  const signIn = (key) => fetch("/login", { method: "POST", body: key ?? "" });
  let response = await signIn(ticket || sessionStorage.getItem("key"));
  if (!response.ok && ticket) response = await signIn(sessionStorage.getItem("key"));
  if (!response.ok) {
    document.body.textContent = "This link works once. Run `petrilens browser` for a new one.";
    return;
  }
  const { key, connections, storage } = await response.json();
  sessionStorage.setItem("key", key);
  for (const [name, value] of Object.entries(storage)) {
    if (localStorage.getItem(name) === null) localStorage.setItem(name, JSON.stringify(value));
  }

  // The password stays in this page's memory: whoever has this port next could read the storage.
  const { getItem, setItem } = Storage.prototype;
  Storage.prototype.getItem = function (name) {
    return name === "neo4j.connections" ? JSON.stringify(connections) : getItem.call(this, name);
  };
  Storage.prototype.setItem = function (name, value) {
    if (name !== "neo4j.connections") setItem.call(this, name, value);
  };

  for (const waiting of document.querySelectorAll("script[data-src]")) {
    const script = Object.assign(document.createElement("script"), { async: false });
    script.src = waiting.dataset.src;
    document.body.append(script);
  }
  // The server of this page stops once no tab asks for anything.
  setInterval(() => fetch("/manifest.json").catch(() => {}), 30000);
})();
