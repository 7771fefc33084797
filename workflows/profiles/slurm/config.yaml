# docs/clusters.md says how to adapt this to a site. Timing rules ask for a whole node themselves.
executor: slurm
jobs: 64
cores: all # of the node that plans the run, which must be of the same kind as the others
keep-going: true
rerun-incomplete: true
retries: 2 # a job that was killed, or whose node failed
scheduler: greedy
latency-wait: 30 # for a network file system
slurm-status-command: squeue # sacct needs an accounting database
slurm-no-account: true # the user's default one
slurm-init-seconds-before-status-checks: 5

# A retry gets more, in case it was a limit that killed the job. Minutes and megabytes.
default-resources:
  runtime: 20 * attempt
  mem_mb: 2000 * attempt
set-resources:
  sweep: { runtime: 120 * attempt }
  target: { runtime: 70 * attempt }
  synthesise: { runtime: 130, mem_mb: 8000 * attempt }
  route: { runtime: 130, mem_mb: 8000 * attempt }

# Jobs of a few seconds share a submission.
groups:
  build: builds
  verify: checks
  compute: computations
  estimate: estimates
  judge: verdicts
group-components:
  builds: 32
  checks: 16
  computations: 8
  estimates: 8
  verdicts: 8
