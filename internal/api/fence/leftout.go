package fence

// LeftOut starts a line that stands for controls which the answer to a step does not list, and browser_view does.
const LeftOut = "(left out:"
