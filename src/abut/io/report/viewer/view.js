// The 3D view of a report.
"use strict";

const COLORS = { part: 0x8f99a8, a: 0x2f7de1, b: 0xf0a020, mark: 0xe0162b };
// In a scene: of static bodies, of other shapes, and of a robot's links. Neighbours in the list take
// turns among the shades, so that they can be told apart.
const ROLE_COLORS = [[0xc3cad5, 0x8d97a8, 0xa9a79e], [0x5b9be8, 0x4fc0c4, 0x8f8ee6], [0xf0a020, 0xf2c14e]];
const CONTACT_PIXELS = 5;
const MARKER_PIXELS = 9;
const DOT_PIXELS = 3;
const FLIGHT_MILLISECONDS = 500;
// Lights are dimmer by this factor from revision 155 on.
const LIGHT = parseInt(THREE.REVISION) >= 155 ? Math.PI : 1;

function decode(text, ArrayType) {
  const bytes = atob(text);
  const buffer = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) buffer[i] = bytes.charCodeAt(i);
  return new ArrayType(buffer.buffer);
}

function setPositions(geometry, text) {
  geometry.setAttribute("position", new THREE.BufferAttribute(decode(text, Float32Array), 3));
  geometry.computeBoundingSphere();
  return geometry;
}

function surface(color, opacity) {
  const transparent = opacity < 1;
  return new THREE.MeshPhongMaterial({
    color, opacity, transparent, depthWrite: !transparent, flatShading: true, side: THREE.DoubleSide,
  });
}

/** The more parts there are, the more of them a line of sight passes through. */
function opacityAmong(parts) {
  return Math.max(0.4 / parts ** 0.3, 0.04);
}

/** Marks show through whatever is in front of them. */
function onTop(object) {
  Object.assign(object.material, { depthTest: false, transparent: true });
  object.renderOrder = 1;
  return object;
}

function points(geometry, size) {
  const material = new THREE.PointsMaterial({ color: COLORS.mark, size, sizeAttenuation: false });
  return onTop(new THREE.Points(geometry, material));
}

/** The points of many encoded lists. Each list is a whole number of Base64 groups. */
function joined(texts) {
  return setPositions(new THREE.BufferGeometry(), texts.join(""));
}

function lines(texts) {
  const geometry = joined(texts);
  return onTop(new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color: COLORS.mark })));
}

function empty(group) {
  for (const child of [...group.children]) {
    child.geometry.dispose();
    group.remove(child);
  }
}

class View {
  /** `onPick` is called with the finding whose marker is clicked. */
  constructor(element, report, onPick) {
    this.report = report;
    this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    this.renderer.setPixelRatio(window.devicePixelRatio);
    element.prepend(this.renderer.domElement);
    this.camera = new THREE.PerspectiveCamera(35);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(0.9, -1.2, 0.8).multiplyScalar(report.size);
    this.camera.add(new THREE.DirectionalLight(0xffffff, 0.55 * LIGHT).translateX(report.size));
    this.controls = new THREE.OrbitControls(this.camera, this.renderer.domElement);
    this.controls.addEventListener("change", () => this.draw());
    this.plain = surface(COLORS.part, report.lines || report.frames ? 0.7 : opacityAmong(report.parts.length));
    this.byRole = ROLE_COLORS.map((shades) => shades.map((color) => surface(color, 1)));
    this.markers = points(new THREE.BufferGeometry(), report.scene ? CONTACT_PIXELS : MARKER_PIXELS);
    this.marked = [];
    this.listenForPicks(onPick);
    this.chosen = [surface(COLORS.a, 0.25), surface(COLORS.b, 0.25)];
    this.marks = new THREE.Group();
    this.frameMarks = points(new THREE.BufferGeometry(), 6);
    this.parts = this.makeParts();
    this.scene = new THREE.Scene();
    this.scene.add(this.camera, this.marks, this.markers, new THREE.HemisphereLight(0xffffff, 0x606878, 0.7 * LIGHT));
    for (const part of this.parts) this.scene.add(part);
    if (report.lines) this.scene.add(lines([report.lines]));
    if (report.frames) this.scene.add(this.frameMarks);
    const resize = () => {
      this.renderer.setSize(element.clientWidth, element.clientHeight);
      this.camera.aspect = element.clientWidth / element.clientHeight;
      this.draw();
    };
    window.addEventListener("resize", resize);
    if (report.frames) this.showFrame(0);
    resize();
  }

  makeParts() {
    const geometries = this.report.geometries.map(({ positions, indices, dots }) => {
      const geometry = setPositions(new THREE.BufferGeometry(), positions);
      geometry.setIndex(new THREE.BufferAttribute(decode(indices, Uint32Array), 1));
      if (!dots) return { geometry };
      const cloud = setPositions(new THREE.BufferGeometry(), dots);
      if (!positions) geometry.boundingSphere.copy(cloud.boundingSphere);
      return { geometry, cloud };
    });
    return this.report.parts.map(({ geometry, matrix }) => {
      const { geometry: surfaces, cloud } = geometries[geometry];
      const mesh = new THREE.Mesh(surfaces, this.plain);
      if (cloud) {
        const material = new THREE.PointsMaterial({ color: COLORS.part, size: DOT_PIXELS, sizeAttenuation: false });
        mesh.add(new THREE.Points(cloud, material));
      }
      mesh.matrixAutoUpdate = false;
      if (matrix) mesh.matrix.fromArray(matrix);
      return mesh;
    });
  }

  draw() {
    const range = this.camera.position.distanceTo(this.controls.target);
    this.camera.near = range / 100;
    this.camera.far = range + 4 * this.report.size;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }

  /** Puts a marker at each of `findings`, for the view of the whole model. */
  showMarkers(findings) {
    this.marked = findings;
    this.markers.geometry.dispose();
    this.markers.geometry = new THREE.BufferGeometry().setFromPoints(findings.map(({ at }) => new THREE.Vector3(...at)));
    if (this.report.scene) {
      empty(this.markers);
      this.markers.add(lines(findings.map((finding) => finding.lines)),
        points(joined(findings.map(({ dots }) => dots)), CONTACT_PIXELS));
    }
    this.draw();
  }

  /** Lets the shapes of a scene be seen through each other, or not. */
  setTranslucent(isTranslucent) {
    const opacity = isTranslucent ? opacityAmong(this.parts.length) : 1;
    for (const material of this.byRole.flat()) {
      Object.assign(material, { opacity, transparent: isTranslucent, depthWrite: !isTranslucent, needsUpdate: true });
    }
    this.draw();
  }

  /** In pixels from the canvas's top left corner. */
  placeOnScreen(at) {
    const { x, y, z } = new THREE.Vector3(...at).project(this.camera);
    const { clientWidth, clientHeight } = this.renderer.domElement;
    return z > 1 ? [NaN, NaN] : [(1 + x) / 2 * clientWidth, (1 - y) / 2 * clientHeight];
  }

  listenForPicks(onPick) {
    const canvas = this.renderer.domElement;
    let pressed = null;
    canvas.addEventListener("pointerdown", (event) => { pressed = event; });
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const away = ([x, y]) => Math.hypot(x - offsetX, y - offsetY);
      const isDrag = pressed && away([pressed.offsetX, pressed.offsetY]) > 3;
      if (isDrag || !this.markers.visible) return;
      const near = this.marked.map((finding) => [away(this.placeOnScreen(finding.at)), finding])
        .filter(([pixels]) => pixels <= MARKER_PIXELS).sort(([a], [b]) => a - b);
      if (near.length > 0) onPick(near[0][1]);
    });
  }

  showFrame(number) {
    const { positions, marks } = this.report.frames[number];
    setPositions(this.parts[0].geometry, positions);
    setPositions(this.frameMarks.geometry, marks);
    this.draw();
  }

  /** Shows only the parts of `finding`, if it names any; or with null, the whole model. */
  choose(finding, atOnce) {
    this.markers.visible = !finding;
    this.parts.forEach((part, index) => {
      const side = finding ? finding.parts.indexOf(index) : -1;
      part.visible = !finding?.parts.length || side >= 0;
      const shades = (!finding && this.byRole[this.report.parts[index].role]) || [this.plain];
      part.material = side >= 0 ? this.chosen[side] : shades[index % shades.length];
      for (const cloud of part.children) cloud.material.color.copy(part.material.color);
    });
    empty(this.marks);
    if (!finding) return this.fly(new THREE.Vector3(), this.report.size / 2, atOnce);

    const place = new THREE.Vector3(...finding.at);
    const curve = lines([finding.lines]);
    this.marks.add(curve, points(new THREE.BufferGeometry().setFromPoints([place]), 9));
    if (finding.dots) this.marks.add(points(joined([finding.dots]), CONTACT_PIXELS));
    if (finding.ball > 0) {
      const ball = new THREE.Mesh(new THREE.SphereGeometry(finding.ball, 24, 16), surface(COLORS.mark, 0.5));
      ball.position.copy(place);
      this.marks.add(ball);
    }
    const smaller = Math.min(this.report.size / 2, ...finding.parts.map((i) => this.parts[i].geometry.boundingSphere.radius));
    const { center, radius } = curve.geometry.boundingSphere;
    const extent = radius > 0 ? radius + center.distanceTo(place) : 0;
    return this.fly(place, Math.max(Math.min(extent, smaller), smaller / 3, 3 * (finding.ball || 0)), atOnce);
  }

  fly(target, radius, atOnce) {
    const from = [this.controls.target.clone(), this.camera.position.clone()];
    const eye = from[1].clone().sub(from[0]).setLength(3.6 * radius / Math.min(this.camera.aspect, 1)).add(target);
    const start = performance.now();
    const step = () => {
      const share = atOnce ? 1 : Math.min((performance.now() - start) / FLIGHT_MILLISECONDS, 1);
      const eased = share * share * (3 - 2 * share);
      this.controls.target.lerpVectors(from[0], target, eased);
      this.camera.position.lerpVectors(from[1], eye, eased);
      this.controls.update();
      this.draw();
      if (share < 1) this.flight = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.flight);
    step();
  }
}
