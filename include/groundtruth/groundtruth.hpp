#pragma once

// The whole library, less the GoogleTest matcher of groundtruth/gtest.hpp. It never prints or exits.
#include "groundtruth/check.hpp"
#include "groundtruth/error.hpp"
#include "groundtruth/frame.hpp"
#include "groundtruth/kernels.hpp"
#include "groundtruth/render.hpp"
#include "groundtruth/scene.hpp"
