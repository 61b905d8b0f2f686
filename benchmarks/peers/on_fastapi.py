"""Serves the benchmark's classifier with FastAPI. The request's body is the photo, with no form."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from model import predicted

app = FastAPI()


@app.post("/classify")
async def classify(request: Request) -> JSONResponse:
    return JSONResponse(await predicted(await request.body()))
