"""How each network method trains. These modules import torch, so import them late."""
