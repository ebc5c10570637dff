find_package(assimp REQUIRED)
groundtruth_tests(load USES load render LINKS TBB::tbb assimp::assimp)
