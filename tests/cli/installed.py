"""A test that has ktx installed in its scratch folder."""

import os

from support import BUILD, CFLAGS, ROOT, ProjectTest, not_on_windows


@not_on_windows("`make install` is for Unix")
class InstalledTest(ProjectTest):
    def setUp(self):
        super().setUp()
        prefix = self.folder / "usr"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
        self.execute("make", "-C", ROOT, "install-built", f"BUILD={BUILD}", f"PREFIX={prefix}", env=self.env)
        self.env.update(PATH=f"{prefix}/bin:{os.environ['PATH']}", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig",
                        LD_LIBRARY_PATH=f"{prefix}/lib", CMAKE_PREFIX_PATH=str(prefix), CFLAGS=" ".join(CFLAGS))
