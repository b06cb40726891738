"""The Luigi tasks: the jobs that users name, and the stages that those yield."""
