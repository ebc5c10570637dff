find_package(nlohmann_json REQUIRED)
groundtruth_module(exchange COLD PARTS capture export import USES load program
                   LINKS nlohmann_json::nlohmann_json TBB::tbb)
groundtruth_embed(gt_exchange import_scripts import/dump_frame.py)
