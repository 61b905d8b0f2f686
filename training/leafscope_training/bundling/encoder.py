"""Converts the shared encoder into the file that ships. `make encoder` runs this."""

from leafscope.models.bundle import SHIPPED_ENCODERS
from leafscope.storage.outputs import atomic_write
from leafscope_training.bundling.conversion import tflite
from leafscope_training.networks.encoder import ENCODER, shared_encoder

if __name__ == "__main__":
    with atomic_write(SHIPPED_ENCODERS / ENCODER.file) as draft:
        draft.write_bytes(tflite(shared_encoder(), "int8"))
