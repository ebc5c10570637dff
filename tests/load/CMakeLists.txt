find_package(assimp REQUIRED)
groundtruth_tests(load USES load LINKS TBB::tbb assimp::assimp)
