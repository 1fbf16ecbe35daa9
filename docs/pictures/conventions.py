"""Draws the conventions into docs/images. Every point and arrow is from a real query."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import abut

IMAGES = Path(__file__).resolve().parents[1] / "images"
FIRST, SECOND, MARK, INK = "#2f7de1", "#f0a020", "#e0162b", "#1d2430"
SIDE, TOP = [0, 2], [0, 1]

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "abut", "font.size": 11})


def turned(position, axis, degrees):
    half = np.radians(degrees) / 2
    return abut.pose(position, [np.cos(half), *np.sin(half) * np.array(axis)])


def panels(*titles, height):
    figure, all_axes = plt.subplots(1, len(titles), figsize=(8.4, height), layout="constrained")
    for axes, title in zip(all_axes, titles, strict=True):
        axes.set(aspect="equal", title=title)
        axes.axis("off")
    return figure, all_axes


def draw_shape(axes, shape, color, view=SIDE, **style):
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False) + 0.01
    directions = np.zeros((len(angles), 3))
    directions[:, view] = np.stack([np.cos(angles), np.sin(angles)], -1)
    outline = np.array([abut.support(shape, direction) for direction in directions])[:, view]
    axes.fill(*outline.T, **{"facecolor": (color, 0.22), "edgecolor": color, **style})


def draw_arrow(axes, start, end, color=INK, kind="-|>"):
    style = {"arrowstyle": kind, "color": color, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.4}
    axes.annotate("", end, start, arrowprops=style, annotation_clip=False)


def label(axes, point, text, offset, color=INK):
    side = "left" if offset[0] > 0 else "right" if offset[0] < 0 else "center"
    axes.annotate(
        text, point, offset, textcoords="offset points", color=color, ha=side, va="center"
    )


def save(figure, name):
    figure.savefig(IMAGES / f"{name}.svg", facecolor="white", metadata={"Date": None})


def signed_distance():
    figure, all_axes = panels("Apart", "Overlapping", height=2.6)
    box = abut.Box((1, 1, 1))
    for axes, x in zip(all_axes, (3.2, 1.3), strict=True):
        ball = abut.Sphere(0.9, (x, 0, 0.1))
        gap = abut.distance(box, ball)
        a, b = gap.point_a[SIDE], gap.point_b[SIDE]
        draw_shape(axes, box, FIRST)
        draw_shape(axes, ball, SECOND)
        axes.plot(*np.array([a, b]).T, "o-", color=MARK)
        outward = np.sign(gap.distance)
        label(axes, a, "point_a", (-7 * outward, 0), MARK)
        label(axes, b, "point_b", (7 * outward, 0), MARK)
        middle = np.array([(a[0] + b[0]) / 2, 0])
        label(axes, middle + [0, -1.3], f"distance = {gap.distance:.1f}", (0, 0), MARK)
        along = 0.45 * gap.normal[SIDE]
        draw_arrow(axes, middle + [0, 1.25] - along, middle + [0, 1.25] + along)
        label(axes, middle + [0, 1.25], "normal", (0, 10))
        label(axes, (-0.75, 0.75), "a", (0, 0), FIRST)
        label(axes, (x + 0.35, 0.65), "b", (0, 0), SECOND)
        if gap.distance < 0:
            freed = ball.at(abut.pose(-gap.distance * gap.normal))
            draw_shape(axes, freed, SECOND, facecolor="none", linestyle="--")
            label(axes, (2.85, -0.45), "b, moved by\n-distance * normal", (2, 0))
        axes.set(xlim=(-1.2, 4.6), ylim=(-1.55, 1.7))
    save(figure, "signed-distance")


def manifold():
    titles = ("A tilted box, from the side", "A box turned by 45°, from above")
    figure, (side, top) = panels(*titles, height=3.3)
    floor = abut.Box((2.2, 2, 0.45), (0, 0, -0.45))
    crate = abut.Box((1.3, 1, 0.5)).at(turned((0, 0, 0.52), (0, 1, 0), -14))
    found = abut.contact(floor, crate, margin=0.5)
    draw_shape(side, floor, FIRST)
    draw_shape(side, crate, SECOND)
    points = found.positions[: found.count]
    for k in (points[:, 0].argmin(), points[:, 0].argmax()):
        depth = found.penetrations[k]
        on_b, on_a = points[k][SIDE], (points[k] - depth * found.normal)[SIDE]
        side.plot(*np.array([on_a, on_b]).T, "-", color=MARK)
        side.plot(*on_b, "o", color=MARK)
        label(side, (on_a[0], min(on_a[1], on_b[1])), f"penetration\n= {depth:.2f}", (0, -20), MARK)
    label(side, on_b, "position", (7, 0), MARK)
    side.plot([-2.2, 2.2], [0.5, 0.5], ":", color=FIRST)
    label(side, (-2.2, 0.5), "margin", (1, 8), FIRST)
    draw_arrow(side, (0, 0), 0.8 * found.normal[SIDE])
    label(side, 0.75 * found.normal[SIDE], "normal", (6, 0))
    label(side, (0, -0.6), "a", (0, 0), FIRST)
    label(side, (-0.8, 0.68), "b", (0, 0), SECOND)
    side.set(xlim=(-2.3, 2.4), ylim=(-1.3, 1.7))

    lower = abut.Box((1, 1, 1))
    upper = lower.at(turned((0, 0, 1.99), (0, 0, 1), 45))
    draw_shape(top, lower, FIRST, TOP)
    draw_shape(top, upper, SECOND, TOP)
    for most, style in ((8, {}), (4, {"markersize": 13, "markerfacecolor": "none"})):
        kept = abut.contact(lower, upper, max_contacts=most)
        name = f"max_contacts = {most}"
        top.plot(*kept.positions[: kept.count, TOP].T, "o", color=MARK, label=name, **style)
    top.legend(loc="lower center", ncols=2, frameon=False, fontsize=9, handletextpad=0.2)
    top.set(xlim=(-2.4, 2.4), ylim=(-1.95, 1.5))
    save(figure, "manifold")


signed_distance()
manifold()
