// Copies a command's name, with a space after it if arguments follow.

/**
 * Tells whether it worked.
 * @param {string} text
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Only a secure page has the clipboard API.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
  }
}

page.addEventListener("click", async (event) => {
  const button = targetOf(event);
  if (!button.matches(".copy")) return;
  const [label, line] = [one("h3 b", button.parentNode ?? page), one("[role=status]")];
  if (!(await copyText(label.textContent + (label.nextSibling ? " " : ""))) || button.matches(".done")) return;
  const words = button.textContent;
  button.textContent = line.textContent = line.dataset.copied ?? "";
  button.classList.add("done");
  setTimeout(() => {
    button.textContent = words;
    button.classList.remove("done");
    showCount();
  }, 1500);
});
