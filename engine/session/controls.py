"""The settings that outlast a model."""

from charrnn.engine.protocol import commands as do
from charrnn.engine.values.settings import Sampling

SPEEDS = (2, 5, 15, 30, 60, 120, 300, 1000, 5000)  # characters a second


class Controls:
    """Owns the temperature, the stream's speed, and how much of the heatmap the screen has room for."""

    def __init__(self) -> None:
        self.sampling, self.speed = Sampling(), 60
        self.columns, self.rows = 20, 9

    def handle(self, command: do.SetTemperature | do.ChangeSpeed | do.Resize) -> None:
        match command:
            case do.SetTemperature(temperature):
                self.sampling = Sampling(temperature)
            case do.ChangeSpeed(by):
                self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + by))]
            case do.Resize(columns, rows):
                self.columns, self.rows = max(1, columns), rows
