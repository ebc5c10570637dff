"""What dump_frame.py takes out of a capture. It keeps to Python 3.6 and the standard library, as RenderDoc on Windows.

A dump is a folder. frame.json, which comes first, lists the draws. Each then gets draw-N.json, which names its data.
"""
