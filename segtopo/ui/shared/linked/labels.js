// Names on the map: as many as fit without touching, and more as it is zoomed.

const LETTER = 6.6
const LINE = 13
const LABELS_AT_FIRST = 12

// Each candidate has `lines` of text, and `spots`: places on the screen to try for their middle.
// `taken` holds boxes that are already in use, each a middle and half its width and height.
function placeLabels(candidates, taken, [width, height], most) {
  const placed = []
  for (const { lines, spots, room, kind } of candidates) {
    if (placed.length >= most) break
    const [across, down] = [(LETTER * Math.max(...lines.map(line => line.length))) / 2, (LINE * lines.length) / 2]
    const fits = ([x, y]) =>
      x > across && x < width - across && y > down && y < height - down &&
      taken.every(box => Math.abs(box[0] - x) > box[2] + across + room || Math.abs(box[1] - y) > box[3] + down + room)
    const spot = spots(across, down).find(fits)
    if (!spot) continue
    taken.push([...spot, across, down])
    const rows = lines.map((line, at) => svg("tspan", { x: spot[0], y: spot[1] - down + LINE * at + 10 }, line))
    placed.push(svg("text", { class: kind }, rows))
  }
  return placed
}

// Where a map's buttons and its scale are.
const furniture = ([width, height]) => [[width - 20, 50, 22, 55], [70, height - 14, 70, 14]]

function placeNames(camera, taken = furniture(camera.size)) {
  const centred = ([x, y, name]) => ({ lines: [name], room: 26, kind: "place", spots: () => [camera.onScreen([x, y])] })
  const most = Math.min(40, LABELS_AT_FIRST * Math.max(1, camera.whole / camera.shown[2]))
  return placeLabels(camera.map.labels.map(centred), taken, camera.size, most)
}
