"""How Modern Warfare 3's worlds differ: places that stand for another place's reflection probe."""

import numpy as np

from iw4l_cache.record import check_indices
from iw4l_converter.games.common.map_tables import optional_part
from iw4l_converter.games.common.world import WorldReader

PLACEHOLDER = 0  # The first probe of every map is plain red.


class Iw5WorldReader(WorldReader):
    def static_models(self, model_rows: np.ndarray) -> np.ndarray:
        """A model that is nearest to such a place names only the placeholder."""
        models = super().static_models(model_rows)
        origins, probes = optional_part("probe references", self.probe_places, self.real_probes)
        if len(probes):
            for row in np.flatnonzero(models["probe"] == PLACEHOLDER):
                distances = (origins - models["origin"][row]) ** 2
                models["probe"][row] = probes[distances.sum(axis=1).argmin()]
        return models

    def real_probes(self) -> tuple[np.ndarray, np.ndarray]:
        """Their origins and their rows."""
        origins = np.array([probe.origin for probe in self.probes[1:]]).reshape(-1, 3)
        return origins, np.arange(1, len(self.probes))

    def probe_places(self) -> tuple[np.ndarray, np.ndarray]:
        origins, probes = self.real_probes()
        places, meant = np.nan_to_num(self.view.probe_reference_origins), self.view.probe_references
        check_indices("probes", meant, len(self.probes))
        real = np.flatnonzero(meant[: len(places)] != PLACEHOLDER)
        return np.vstack([origins, places[real]]), np.append(probes, meant[real])
