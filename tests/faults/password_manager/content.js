// Shows its menu in a closed shadow root when a login field takes the focus. By a "stubborn" one it keeps it.
addEventListener("focusin", ({ target }) => {
  if (!target.matches(".login")) return;
  const holder = document.body.appendChild(document.createElement("div"));
  const root = holder.attachShadow({ mode: "closed" });
  const menu = Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") });
  root.append(menu);
  if (!target.matches(".stubborn")) return;
  new MutationObserver(() => menu.isConnected || root.append(menu)).observe(root, { childList: true });
});
