find_package(assimp REQUIRED)
groundtruth_tests(load PARTS scene generate mesh shader USES load render LINKS TBB::tbb assimp::assimp)
