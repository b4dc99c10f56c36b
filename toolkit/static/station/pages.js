// What the widgets do, in the admin and outside it.

// When part of a page cannot be fetched, what it would have replaced is no longer true: hide that,
// and show the asker's own note of failure until a later request succeeds.
function showOutcome({ elt, target }, hasFailed) {
  const note = elt.querySelector(":scope > .st-failure");
  if (note) {
    note.hidden = !hasFailed;
    target.hidden = hasFailed;
  }
}
for (const failure of ["sendError", "timeout", "responseError"]) {
  document.addEventListener(`htmx:${failure}`, ({ detail }) => showOutcome(detail, true));
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig, target, isError } = event.detail;
  // Once the session has ended, a request for part of a page is answered with the login form.
  if (new URL(xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault();
    location.reload();
  } else if (!isError) {
    showOutcome({ elt: requestConfig.elt, target }, false);
  }
});
