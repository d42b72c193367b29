"""The settings that outlast a model."""

from dataclasses import dataclass, field

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.settings import Sampling


@dataclass
class Controls:
    sampling: Sampling = field(default_factory=Sampling)
    speed: int = 60  # characters a second
    held: bool = False  # the stream is out of sight
    columns: int = 20  # of the heatmap, as the screen has room
    rows: int = 9

    def handle(self, command: do.Command) -> None:
        match command:
            case do.SetTemperature(temperature):
                self.sampling = Sampling(temperature)
            case do.SetSpeed(speed):
                self.speed = speed
            case do.HoldStream(held):
                self.held = held
            case do.Resize(columns, rows):
                self.columns, self.rows = max(1, columns), rows
