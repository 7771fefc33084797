"""Ask each scheme's `ref` again for the answers that a bare GPU host checks the kernels against.

`./noisebench --dev python scripts/update_gpu_answers.py`. A test fails if the stored ones are out of date.
"""

from noisebench import catalog
from noisebench.driver import Driver
from noisebench.gpu.host import make_task
from noisebench.gpu.task import stored_task
from noisebench.sandbox import Sandbox

if __name__ == "__main__":
    for manifest in catalog.schemes().values():
        if manifest.gpu:
            task = make_task(manifest, manifest.parameters(), Driver.cached(Sandbox.prepare()))
            stored_task(manifest).write_text(task.as_json())
