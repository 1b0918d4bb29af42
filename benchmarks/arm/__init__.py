"""Estimates of the speed of batches on Arm, for want of the hardware."""
