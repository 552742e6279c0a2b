"use strict";
// The scripts are joined in the order of their names; main.js starts them once all are defined.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function make(tag, text = "", className = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  if (className) element.className = className;
  if (tag === "button") element.type = "button";
  return element;
}

// onActivate runs action on a click, or on Enter or Space, at a descendant that matches selector.
function onActivate(root, selector, action) {
  root.addEventListener("click", event => {
    const target = event.target.closest(selector);
    if (target) action(target);
  });
  root.addEventListener("keydown", event => {
    if ((event.key === "Enter" || event.key === " ") && event.target.matches(selector)) {
      event.preventDefault();
      action(event.target);
    }
  });
}

const hasModifier = event => event.ctrlKey || event.metaKey || event.altKey;

const arrowSteps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
