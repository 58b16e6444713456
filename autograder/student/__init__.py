"""What a student uses: one Workspace, and the terminal, the notebook and the browser as views."""
