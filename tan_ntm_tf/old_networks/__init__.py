"""The Keras networks in model folders of formats 1 and 2. They are applied, and never trained.

Importing this package lets `load_model` find them. Their registered names and the names of their
attributes are part of those formats.
"""

from tan_ntm_tf.old_networks.pretrained import PretrainedPlus
from tan_ntm_tf.old_networks.tan_plus import TanPlus

__all__ = ["PretrainedPlus", "TanPlus"]
