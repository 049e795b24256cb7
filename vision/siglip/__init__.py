"""SigLIP 2 on ONNX Runtime: embeddings of photos, patches and texts."""
