groundtruth_tests(report USES report LINKS pugixml::pugixml)
