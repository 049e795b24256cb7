"""The object detector: DETR with a ResNet-50 backbone."""
