"""The command that times a scheme."""

from typing import Annotated

from typer import Option, Typer

from noisebench.cli.commands.arguments import IsaName, Json, Only, SchemeName, Where, Words
from noisebench.errors import InputError
from noisebench.gpu import Backend
from noisebench.options import Containers

commands = Typer()


@commands.command()
def bench(
    scheme: SchemeName,
    words: Words = None,
    impl: Annotated[list[str] | None, Option(metavar="KIND", help="Only this one; may be repeated.")] = None,
    operation: Only = None,
    isa: IsaName = None,
    threads: Annotated[int, Option(min=1, max=64)] = 1,
    compilers: Annotated[bool, Option("--compilers", help="Also GCC and Clang at -O2, -O3 and -Os.")] = False,
    device: Annotated[Backend | None, Option(case_sensitive=False, help="Time the GPU kernels instead.")] = None,
    batch: Annotated[
        int | None, Option(min=1, max=2**31 - 1, metavar="N", help="Items at once, with --device.")
    ] = None,
    containers: Where = Containers.AUTO,
    as_json: Json = False,
) -> None:
    """Verify and time a scheme's implementations, interleaved with OpenSSL's ChaCha20 and AES."""
    chosen = scheme, words or [], impl or [], operation or []
    if device:
        if isa or threads > 1 or compilers:
            raise InputError("--isa, --threads and --compilers are for the CPU implementations, and not for --device")
        from noisebench.cli import bench_device

        bench_device.bench(*chosen, device.value, batch, containers, as_json)
    elif batch:
        raise InputError("--batch needs --device opencl or --device cuda")
    else:
        from noisebench.cli import bench

        bench.bench(*chosen, isa, threads, containers, as_json, compilers=compilers)
