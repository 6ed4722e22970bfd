// Shows the view that the address names, and keeps the address in step with the controls.
import { current, documentsAt } from "./address.js";
import { folded } from "./corpus.js";
import { saveDocuments, showDocuments, showMore } from "./documents.js";
import { all, byId, document, history, scrollTo } from "./dom.js";
import { offerEdits } from "./edits.js";
import { drawDots } from "./map.js";
import { showReview } from "./review.js";

// After a jump the focus follows, so that the keyboard goes on from there.
function show(isJump) {
  const { target, options } = current();
  const named = byId(target)?.matches(".view, .topic, .view-part") ? byId(target) : byId("overview");
  const view = named.closest(".view");
  for (const each of all(".view")) each.classList.toggle("current", each === view);
  document.body.classList.toggle("by-top", options.count === "top");
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${view.id}` ? "page" : null;
  if (isJump && byId("search")) byId("search").value = options.q ?? "";
  const left = view.id === "documents" && isJump ? history.state?.left : undefined;
  if (view.id === "documents") showDocuments(options, left?.count);
  if (view.id === "map") drawDots();
  showCues();
  const item = left && byId("hits").children[left.item];
  if (item) {
    item.focus({ preventScroll: true });
    globalThis.scrollBy(0, item.getBoundingClientRect().top - left.top);
  } else if (isJump && target) {
    named.querySelector("[tabindex='-1']").focus({ preventScroll: true });
    if (named === view) scrollTo(0, 0);
    else named.scrollIntoView();
  }
  if (view.id === "review") showReview(named === view);
}

function showCues() {
  for (const box of all(".current .scroll")) {
    box.previousElementSibling.hidden = box.scrollWidth <= box.clientWidth + 1;
  }
}

// Back steps over the keystrokes in one control, and not through them.
function choose(control, value) {
  const { target, options } = current();
  const address = documentsAt({ ...target === "documents" ? options : {}, row: "", [control]: value });
  history[history.state?.control === control ? "replaceState" : "pushState"]({ control }, "", address);
  show(false);
}

// Back returns to the document that was on screen.
function notePlace({ target }) {
  if (current().target !== "documents" || !target.closest("a[href^='#']")) return;
  const items = [...byId("hits").children];
  const item = target.closest("#hits > li") ?? items.find((each) => each.getBoundingClientRect().bottom > 0);
  if (!item) return;
  const left = { count: items.length, item: items.indexOf(item), top: item.getBoundingClientRect().top };
  history.replaceState({ left }, "");
}

if (byId("search")) {
  byId("search").oninput = ({ target }) => choose("q", target.value);
  byId("search").onchange = () => history.replaceState(null, "");
  byId("search").onfocus = () => setTimeout(folded);
  byId("filters").onchange = ({ target }) => choose(target.name, target.value);
  document.addEventListener("click", notePlace);
  byId("more").onclick = showMore;
  byId("save").onclick = saveDocuments;
}
offerEdits();
history.scrollRestoration = "manual";
document.body.classList.add("scripted");
addEventListener("hashchange", () => show(true));
addEventListener("resize", showCues);
addEventListener("beforeprint", () => {
  all("details").forEach((each) => each.open = true);
  drawDots();
});
show(true);
