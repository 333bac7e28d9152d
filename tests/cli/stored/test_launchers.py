"""Tasks that are started together share one run or none. The variables are those of Slurm 22."""
import os
import unittest

from support import THREE_PATHS, TineTest


class Launchers(TineTest):
    def run_with(self, status: int, **variables: str) -> str:
        return self.tine("run", self.program(THREE_PATHS), status=status,
                         env=os.environ | variables)

    def test_tasks_that_cannot_meet_say_so_once(self) -> None:
        for size, rank, advice in (("SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "srun --mpi=pmix"),
                                   ("PMI_SIZE", "PMI_RANK", "Open MPI's mpirun")):
            self.assertIn(advice, self.run_with(2, **{size: "64", rank: "0"}))
            self.assertEqual(self.run_with(0, **{size: "64", rank: "63"}), "")
            self.assertEqual(os.listdir(self.folder), ["a.c"])

    def test_a_process_that_is_alone_runs(self) -> None:
        for variables in ({"SLURM_NTASKS": "64", "SLURM_PROCID": "0"},  # a batch script
                          {"SLURM_STEP_NUM_TASKS": "1"},
                          {"SLURM_STEP_NUM_TASKS": "64", "SLURM_PTY_PORT": "1"},
                          {"SLURM_STEP_NUM_TASKS": "2", "OMPI_COMM_WORLD_SIZE": "1"}):
            self.assertIn("3 paths", self.run_with(0, **variables))

    def test_the_jobs_memory_is_the_default_limit(self) -> None:
        hoards = self.program("for (int i = 0; i < 100000; i++) memset(malloc(1000), 1, 1000);")
        for variables in ({"SLURM_MEM_PER_NODE": "128"},
                          {"SLURM_MEM_PER_CPU": "32", "SLURM_CPUS_ON_NODE": "4"}):
            self.tine("run", hoards, env=os.environ | variables)
            self.assertEqual(self.reasons(), {"max-memory"})


if __name__ == "__main__":
    unittest.main()
