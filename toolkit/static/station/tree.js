// The location tree. It opens by mouse or by the usual keys of a tree view, and its branches stay
// open through filters, reloads and Back.

// More would make an address longer than servers take.
const MOST_REMEMBERED = 120;
// Letters that are typed within this many milliseconds of each other spell one name.
const TYPING_PAUSE = 700;

const branchesInPage = (state = "") =>
  [...document.querySelectorAll(`[data-branch]${state}`)].map((item) => item.dataset.branch);
const openInPage = () => branchesInPage("[aria-expanded=true]");

// These stay open even while a filter hides them. What a search opened on its way does not.
const listed = new URLSearchParams(location.search).get("open")?.split(",") ?? [];
const kept = new Set([...openInPage(), ...listed].filter(Boolean));

function openBranches() {
  const inPage = new Set(branchesInPage());
  const hidden = [...kept].filter((branch) => !inPage.has(branch));
  return [...openInPage(), ...hidden].slice(0, MOST_REMEMBERED).join();
}

function updateAddress() {
  const url = new URL(location);
  url.searchParams.set("open", openBranches());
  history.replaceState(history.state, "", url);
}

const ITEM = "[role=treeitem]";
const isOpen = (item) => item.ariaExpanded === "true";
const linkOf = (item) => item.querySelector(":scope > .st-node a");
const visibleItems = () =>
  [...document.querySelectorAll(ITEM)].filter((item) => !item.parentElement.closest("[aria-expanded=false]"));

function toggle(item) {
  if (!item.dataset.branch) return;
  item.ariaExpanded = !isOpen(item);
  if (isOpen(item)) kept.add(item.dataset.branch);
  else kept.delete(item.dataset.branch);
  const unloaded = item.querySelector(":scope > .st-branch > [data-unloaded]");
  if (isOpen(item) && unloaded) htmx.trigger(unloaded.parentElement, "opened");
  updateAddress();
}

// The tree has one tab stop: the item that last had the focus, or else the first.
function setTabStop(item = document.querySelector(`${ITEM}[tabindex="0"]`) ?? document.querySelector(ITEM)) {
  for (const each of document.querySelectorAll(`${ITEM}[tabindex="0"], ${ITEM} a:not([tabindex])`)) each.tabIndex = -1;
  if (item) item.tabIndex = 0;
}

function moveTo(item) {
  // An open item is as tall as its branch, so only its own row is scrolled into view.
  item?.focus({ preventScroll: true });
  item?.firstElementChild.scrollIntoView({ block: "nearest" });
}

let typed = "";
let typedAt = -Infinity;

// Returns the next item whose name starts with the letters typed so far.
function itemTyped({ key, timeStamp }, items, position) {
  typed = (timeStamp - typedAt < TYPING_PAUSE ? typed : "") + key.toLowerCase();
  typedAt = timeStamp;
  const start = typed.length > 1 ? position : position + 1;
  const inTurn = [...items.slice(start), ...items.slice(0, start)];
  return inTurn.find((item) => linkOf(item).textContent.toLowerCase().startsWith(typed));
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "ArrowDown" && event.target.matches(".st-filters [type=search]")) {
    event.preventDefault();
    return moveTo(document.querySelector(ITEM));
  }
  const item = event.target.closest(ITEM);
  if (!item || event.target.closest(".st-failure")) return;
  const items = visibleItems();
  const position = items.indexOf(item);
  const actions = {
    ArrowDown: () => moveTo(items[position + 1]),
    ArrowUp: () => moveTo(items[position - 1]),
    ArrowRight: () => (isOpen(item) ? moveTo(item.querySelector(ITEM)) : toggle(item)),
    ArrowLeft: () => (isOpen(item) ? toggle(item) : moveTo(item.parentElement.closest(ITEM))),
    Home: () => moveTo(items[0]),
    End: () => moveTo(items.at(-1)),
    Enter: () => linkOf(item).click(),
  };
  if (event.key in actions) {
    typedAt = -Infinity;
    actions[event.key]();
  } else if (event.key.length === 1) moveTo(itemTyped(event, items, position));
  else return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.closest(ITEM)) setTabStop(target.closest(ITEM));
});

document.addEventListener("click", ({ target }) => {
  const row = target.closest(".st-node");
  if (!row || target.closest("a")) return;
  toggle(row.parentElement);
  moveTo(row.parentElement);
});

document.querySelector(".st-filters").addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.open = openBranches();
});
document.addEventListener("htmx:afterSettle", () => {
  updateAddress();
  setTabStop();
});
setTabStop();
