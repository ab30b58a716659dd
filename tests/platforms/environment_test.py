"""What tests/environment.cmake leaves of a user's settings. Arguments: cmake and ctest."""
import os
import re
import subprocess
import sys
import unittest

from tool import ROOT, ToolTest

CMAKE, CTEST = sys.argv[1:]


class Environment(ToolTest):
    def seen_by_a_test(self, **variables):
        self.write("CTestTestfile.cmake", f"""
            set(cmake [[{CMAKE}]])
            set(system Linux)
            set(home [[{self.folder}/home]])
            include([[{ROOT}/tests/environment.cmake]])
            add_test(show [[{CMAKE}]] -E environment)""")
        output = subprocess.check_output([CTEST, "--verbose"], cwd=self.folder, env=os.environ | variables, text=True)
        return dict(re.findall(r"(?m)^1: (\w+)=(.*)$", output))

    def test_a_users_settings_do_not_reach_a_test(self):
        personal = ["HOME", "LANG", "LC_NUMERIC", "LACQUER_UPDATE", "LACQUER_CACHE", "XDG_CONFIG_HOME", "DISPLAY",
                    "FONTCONFIG_FILE", "GIT_DIR", "GTEST_FILTER", "CMAKE_BUILD_TYPE", "MESA_GL_VERSION_OVERRIDE"]
        seen = self.seen_by_a_test(**dict.fromkeys(personal, "mine"))
        self.assertEqual([name for name in personal if seen.get(name) == "mine"], [])
        self.assertEqual(seen["FONTCONFIG_FILE"], str(ROOT / "tests/support/fonts.conf"))

    def test_the_choice_of_a_driver_does(self):
        choice = {"LACQUER_GL": "es", "LACQUER_DEVICE": "1", "GALLIUM_DRIVER": "softpipe"}
        self.assertLessEqual(choice.items(), self.seen_by_a_test(**choice).items())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
