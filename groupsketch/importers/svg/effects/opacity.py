"""A group's opacity. Each shape can only have its own, so overlaps are taken out first."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.effects.clipping import Clipper
from groupsketch.importers.svg.effects.regions import painted_region

PAIR_STEPS = 300  # what testing two shapes for overlap costs


def without_overlaps(marks: list[Mark], clipper: Clipper) -> list[Mark]:
    """The same picture. Overlapping coats of one paint are joined, and hidden parts cut away."""
    coats = [coat for mark in marks for coat in mark.coats]
    regions = np.array([painted_region(it, clipper.tolerance, clipper.effort) for it in coats])
    lower, upper = clipper.effort.near_pairs(regions, PAIR_STEPS)
    is_opaque = np.array([coat.paint.mean_opacity == 1 for coat in coats])
    hides = is_opaque[upper] & shapely.intersects(regions[lower], regions[upper])
    if not hides.any():
        return marks
    lower, upper = lower[hides], upper[hides]
    lengths = [len(list(run)) for _, run in groupby(coats, lambda coat: coat.paint)]
    runs = np.repeat(np.arange(len(lengths)), lengths)
    alike = runs[lower] == runs[upper]
    links = coo_array((np.ones(alike.sum()), (lower[alike], upper[alike])), (len(coats),) * 2)
    count, clusters = connected_components(links, directed=False)
    shown = []
    for cluster in range(count):
        members = np.flatnonzero(clusters == cluster)
        above = np.unique(upper[~alike & (clusters[lower] == cluster)])
        clipper.effort.spend(20 * shapely.get_num_coordinates(regions[[*members, *above]]).sum())
        body, cover = shapely.union_all(regions[members]), shapely.union_all(regions[above])
        first = coats[members[0]]
        if len(members) == 1 and cover.is_empty:
            shown.append(first)
        elif first.stroke and cover.is_empty:
            curves = [curve for member in members for curve in coats[member].curves]
            shown.append(replace(first, curves=curves, whole=True))
        elif first.stroke and len(members) == 1:
            shown += clipper.clip([first], body.envelope.buffer(1).difference(cover))
        else:
            shown += clipper.filled(first, body.difference(cover), first.paint)
    return shown
