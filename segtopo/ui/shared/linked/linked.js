// What every linked view does: take a scene from Python, keep a selection, and write to the address.
// A view adds `load`, `layOut` and `select`.

class Linked {
  constructor(root) {
    this.root = root
    this.find = selector => root.querySelector(selector)
    root.addEventListener("keydown", event => event.key === "Escape" && this.pick(null))
    this.resizing = new ResizeObserver(() => root.clientWidth !== this.width && this.fit())
  }

  update({ data, setStateValue, setTriggerValue }) {
    Object.assign(this, { setStateValue, setTriggerValue }, data.options)
    this.styles = this.root.getRootNode().querySelector("style")?.textContent ?? ""
    if (data.digest !== this.digest) {
      Object.assign(this, { digest: data.digest, scene: JSON.parse(data.scene), selectionNumber: null, selected: null })
      const { style } = this.root
      ;["--enclave", "--hole", "--selected"].forEach((name, at) => style.setProperty(name, this.scene.colours?.[at] ?? ""))
      style.setProperty("--height", this.height)
      this.root.hidden = false
      this.load(data.start)
      this.fit()
    }
    if (data.selection[0] !== this.selectionNumber) this.select(data.selection[1])
    this.selectionNumber = data.selection[0]
    this.resizing.observe(this.root)
  }

  fit() {
    this.width = this.root.clientWidth
    this.layOut()
  }

  stop() {}

  // The visitor's own choice: paint it first, and tell Python afterwards.
  pick(number, asked) {
    this.select(number, asked)
    requestAnimationFrame(() => setTimeout(() => this.setStateValue("picked", { digest: this.digest, bar: number, time: Date.now() })))
  }

  mark(number) {
    for (const element of this.root.querySelectorAll("[data-bar]")) {
      const selected = element.dataset.bar === String(number)
      element.classList.toggle("selected", selected)
      element.querySelector("button")?.setAttribute("aria-pressed", selected)
    }
    for (const element of this.root.querySelectorAll(".bar.selected, .band.selected, tr.selected")) {
      const box = element.closest(".scroll, .table")
      const offset = element.getBoundingClientRect().top - box.getBoundingClientRect().top
      if (offset < 24 || offset > box.clientHeight - 12) box.scrollTop += offset - box.clientHeight / 2
    }
  }

  // Browsers limit how often the address may change, so changes are gathered for a moment.
  remember(changes) {
    if (!this.inAddress) return
    this.unsaved = { ...this.unsaved, ...changes }
    clearTimeout(this.saving)
    this.saving = setTimeout(() => {
      const address = new URL(location)
      for (const [name, value] of Object.entries(this.unsaved)) {
        if (value === null) address.searchParams.delete(name)
        else address.searchParams.set(name, value)
      }
      this.unsaved = {}
      history.replaceState(history.state, "", address)
    }, 100)
  }

  tip(event, words) {
    const tip = Object.assign(this.find(".tip"), { hidden: !words, textContent: words })
    if (!words) return
    const { left, top, width } = this.root.getBoundingClientRect()
    tip.style.left = `${Math.min(event.clientX - left + 14, width - tip.offsetWidth)}px`
    tip.style.top = `${event.clientY - top + 14}px`
  }
}

const views = new WeakMap()

const mount = Kind => component => {
  const root = component.parentElement.querySelector(".view")
  if (!views.has(root)) views.set(root, new Kind(root))
  const view = views.get(root)
  view.update(component)
  return () => {
    view.stop()
    view.resizing.disconnect()
    clearTimeout(view.saving)
  }
}
