import { ApiError } from "./errors";

/** Post a file and report the share sent so far, which `fetch` cannot do. */
export function upload<T>(
  url: string,
  body: FormData | Blob,
  onProgress: (share: number) => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onerror = () => reject(ApiError.unreachable());
    request.onload = () => {
      if (request.status < 300) resolve(request.response as T);
      else reject(ApiError.fromBody(request.response, request.status));
    };
    request.send(body);
  });
}
