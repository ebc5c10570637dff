#pragma once

#ifndef _WIN32
#define GROUNDTRUTH_API __attribute__((visibility("default")))
#elif defined(GROUNDTRUTH_BUILDING)
#define GROUNDTRUTH_API __declspec(dllexport)
#else
#define GROUNDTRUTH_API __declspec(dllimport)
#endif
