"""What a Hugging Face Space runs, and `python app.py` anywhere else."""

from groupsketch.ui.launch import launch

if __name__ == "__main__":
    launch()
