from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower


class WorldLayer(models.Model):
    """A raster on its own grid, for threat models. A replaced one stays for its versions."""

    name = models.TextField()
    categorical = models.BooleanField()
    in_use = models.BooleanField(default=True)
    file = models.TextField()
    sha256 = models.CharField(max_length=64)
    cell_size_m = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"), condition=Q(in_use=True), name="world_layer_name_unique"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def withdraw(self) -> None:
        """Leave it out of later training. The versions made with it keep it."""
        self.in_use = False
        self.save(update_fields=["in_use"])
